import pytest

from tests.lab.harness import Client, Lab


@pytest.fixture
def lab(private_data_folder):
    lab = Lab()
    yield lab
    lab.stop()


@pytest.fixture
def join(lab):
    """Connects clients to the lab, and closes them afterwards."""
    clients = []

    def join(*arguments, **options):
        clients.append(Client(lab.url, *arguments, **options))
        return clients[-1]

    yield join
    for client in clients:
        client.close()
