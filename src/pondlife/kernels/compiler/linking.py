"""From LLVM IR to machine code.

Numba optimises and translates every function, and then again inside each of its callers. Here a function stays as plain
IR, and only what Python calls is linked with all that it needs, optimised and translated, once.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from llvmlite import binding
from numba.core import cgutils, codegen, compiler, config, environment
from numba.core.registry import cpu_target
from numba.core.runtime.nrt import rtsys
from numba.core.typing import templates

_Library: Any = codegen.JITCodeLibrary
_cgutils: Any = cgutils
_config: Any = config
_runtime: Any = rtsys
_environment_named: Any = environment.lookup_environment
_result: Any = compiler.compile_result
_signature: Any = templates.signature


class IrLibrary(_Library):  # type: ignore[misc]
    """One function's IR, and the libraries of those that it calls."""

    def add_ir_module(self, module: Any) -> None:
        self._final_module = binding.parse_assembly(_cgutils.normalize_ir_text(str(module)))

    def finalize(self) -> None:
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        """For a function that Numba compiles in its own way."""
        return self.linked("linkonce_odr")

    def linked(self, linkage: str) -> Any:
        """A module with this function and all that it calls, each with that linkage."""
        module, needed = self._final_module.clone(), list(_needs(self, {_runtime.library}))
        for library in needed:
            if isinstance(library, IrLibrary):
                module.link_in(library._final_module, preserve=True)
        for library in (*needed, _runtime.library):  # LLVM takes from Numba's own only what is already called
            if not isinstance(library, IrLibrary):
                module.link_in(library._get_module_for_linking(), preserve=True)
        for function in module.functions:
            if not function.is_declaration:
                function.linkage = linkage
        return module


def _needs(library: IrLibrary, seen: set[Any]) -> Iterator[Any]:
    for other in library._linking_libraries:
        if other not in seen:
            seen.add(other)
            yield other
            if isinstance(other, IrLibrary):
                yield from _needs(other, seen)


def compiled(context: Any, library: Any, description: Any, environment: Any, entry_point: Any) -> Any:
    """A function as Numba's dispatcher wants it."""
    return _result(
        typing_context=context.typing_context,
        target_context=context,
        library=library,
        fndesc=description,
        environment=environment,
        entry_point=entry_point,
        signature=_signature(description.restype, *description.argtypes),
        objectmode=False,
        lifted=(),
    )


class Executable(NamedTuple):
    """A kernel that Python can call, in the form that the cache keeps."""

    object_file: bytes
    description: Any
    environments: tuple[Any, ...]  # the Python objects that it uses: its own, then those of helpers that print
    portable: bool  # or else it holds addresses in this process

    @classmethod
    def around(cls, function: Any) -> "Executable":
        context, description = function.target_context, function.fndesc
        wrapper = IrLibrary(context.codegen(), description.qualname)
        wrapper.add_linking_library(function.library)
        with context.push_code_library(wrapper):
            context.create_cpython_wrapper(wrapper, description, function.environment, None, release_gil=True)
        module = wrapper.linked("internal")
        module.get_function(description.llvm_cpython_wrapper_name).linkage = "external"
        module.verify()
        machine = context.codegen()._tm
        _optimise(module, machine)
        names = [variable.name for variable in module.global_variables]
        used = [each for each in map(_environment_named, names) if each is not None and each.can_cache()]
        portable = not any(name.startswith("numba.dynamic.globals") for name in names)
        return cls(machine.emit_object(module), description, (function.environment, *used), portable)

    def loaded(self) -> Any:
        context = cpu_target.target_context
        generator, library = context.codegen(), _Loaded(self)
        if b"NRT_" in self.object_file:  # Numba's memory management, which is slow to start and seldom wanted
            _runtime.initialize(context)
        generator._engine._ee.add_object_file(binding.ObjectFileRef.from_data(self.object_file))
        generator._engine.finalize_object()
        for each in self.environments:
            generator.set_env(each.env_name, each)
        parts = library, self.description, self.environments[0]
        return compiled(context, *parts, context.get_executable(*parts))


class _Loaded:
    """As much of a library as Numba needs to call into it."""

    def __init__(self, executable: Executable) -> None:
        self.executable, self.codegen = executable, cpu_target.target_context.codegen()

    def get_pointer_to_function(self, name: str) -> int:
        return int(self.codegen._engine.get_function_address(name))


def _optimise(module: Any, machine: Any) -> None:
    tuning = binding.create_pipeline_tuning_options(speed_level=_config.OPT)
    tuning.loop_vectorization, tuning.slp_vectorization = _config.LOOP_VECTORIZE, _config.SLP_VECTORIZE
    passes = binding.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)
