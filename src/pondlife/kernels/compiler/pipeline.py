"""The passes that turn a Python function into LLVM IR, which other compiled functions can call."""

import secrets
from types import CodeType
from typing import Any

from numba.core import compiler, compiler_machinery, funcdesc, typed_passes, untyped_passes

from pondlife.kernels.compiler.inference import Typing
from pondlife.kernels.compiler.linking import IrLibrary, compiled
from pondlife.kernels.compiler.lowering import HelperLowering, KernelLowering

_compiler: Any = compiler
_machinery: Any = compiler_machinery
_describe: Any = funcdesc.PythonFunctionDescriptor.from_specialized_function


@_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class _Lower(_machinery.LoweringPass):  # type: ignore[misc]
    _name = "pondlife_lowering"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        context, inlined = state.targetctx, state.flags.forceinline
        types = state.typemap, state.return_type, state.calltypes
        description = _describe(state.func_ir, *types, context.mangler, inline=inlined, noalias=False, abi_tags=())
        library = IrLibrary(context.codegen(), description.qualname)
        lowering = (HelperLowering if inlined else KernelLowering)(context, library, description, state.func_ir, {})
        if isinstance(state.pipeline, SeparatePipeline):
            context.declare_function(lowering.module, description).attributes.add("noinline")
        with context.push_code_library(library):
            lowering.lower()
        description.typemap = description.calltypes = None  # which are large, and may not pickle
        caller = lowering.caller()
        context._defns[caller].append(caller, description.argtypes)  # Numba looks for it under the entry point
        state.cr = compiled(context, library, description, lowering.env, caller)
        return True


class Pipeline(_compiler.CompilerBase):  # type: ignore[misc]
    """Numba's passes, less those that serve array expressions, reference counts and reports."""

    def compile_extra(self, function: Any) -> Any:
        self.state.typingctx = Typing(self.state.typingctx)
        return super().compile_extra(function)

    def define_pipelines(self) -> list[Any]:
        identity = self.state.func_id
        identity.unique_id = secrets.randbits(60)  # part of its symbol, which will meet those of other processes
        passes = [step for step, _ in _compiler.DefaultPassBuilder.define_untyped_pipeline(self.state).passes]
        if not any(isinstance(constant, CodeType) for constant in identity.code.co_consts):
            passes.remove(untyped_passes.InlineClosureLikes)
        passes += [typed_passes.NopythonTypeInference, typed_passes.PreLowerStripPhis, typed_passes.InlineOverloads]
        manager = _machinery.PassManager("kernel")
        for step in (*passes, _Lower):
            manager.add_pass(step, step.name())
        manager.finalize()
        return [manager]


class SeparatePipeline(Pipeline):
    """The same, for a function that is never inlined."""
