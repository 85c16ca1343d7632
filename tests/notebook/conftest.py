import pytest

from tests.notebook.kernel import running_kernel


@pytest.fixture(scope="session")
def lasting_kernel(tmp_path_factory):
    with running_kernel(tmp_path_factory.mktemp("kernel")) as kernel:
        yield kernel


@pytest.fixture
def kernel(lasting_kernel, tmp_path):
    """With no variables, in an empty folder."""
    lasting_kernel.run(f"%reset -f\n__import__('os').chdir({str(tmp_path)!r})")
    return lasting_kernel
