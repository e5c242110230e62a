"""Where a model is, and how to run it.

Of Paddle's settings, the threads and the profile are honoured. Those that only tune Paddle's own
engine are accepted, and their getters repeat them. Other hardware and engines get an error where
Paddle's build for the CPU raises one, and a warning where that goes on with the CPU.
"""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from xdsl_pir.formats.files import PathLike

from .._lacking import lacking
from .kinds import InferenceError, PrecisionType


def _accepted(self: object, *args: object, **kwargs: object) -> None:
    """This tunes a part of Paddle that is not here."""


def _switch(name: str, default: bool = True) -> Callable[..., None]:
    def switch(self: Config, x: object = default, *args: object, **kwargs: object) -> None:
        self._switches[name] = bool(x)

    return switch


def _answer(name: str = "", default: bool = False) -> Callable[[Config], bool]:
    return lambda self: self._switches.get(name, default)


def _warning(what: str, instead: str = "the model runs on the CPU") -> Callable[..., None]:
    def warn(self: Config, *args: object, **kwargs: object) -> None:
        warnings.warn(f"xdsl_pir has no {what}; {instead}", RuntimeWarning, stacklevel=2)

    return warn


def _refusal(what: str) -> Callable[..., None]:
    def refuse(self: Config, *args: object, **kwargs: object) -> NoReturn:
        raise InferenceError(f"xdsl_pir has no {what}: it runs on the CPU, with its own compiler")

    return refuse


class PassBuilder:
    """Paddle's passes are not here, so the list starts empty and has no effect."""

    delete_pass = append_pass = insert_pass = set_passes = _accepted
    append_analysis_pass = turn_on_debug = _accepted

    def all_passes(self) -> list[str]:
        return []

    analysis_passes = all_passes


class Config:
    """`Config(program_file, params_file)`, `Config(folder, prefix)` or `Config(folder)`."""

    Precision = PrecisionType
    Float32, Int8, Half, Bfloat16 = PrecisionType

    def __init__(self, model: PathLike | Config = "", params: PathLike | None = None, /) -> None:
        self._folder = self._program = self._params = ""
        self._buffers: tuple[bytes, bytes] | None = None
        self._threads = 1
        self._switches: dict[str, bool] = {}
        if isinstance(model, Config):
            vars(self).update(vars(model), _switches=dict(model._switches))
        elif model != "":
            self.set_model(model, params)

    def __getattr__(self, name: str) -> NoReturn:
        raise lacking("paddle.inference.Config", name, Config)

    # The model.

    def set_model(self, model: PathLike, params: PathLike | None = None, /) -> None:
        self._folder, self._program, self._params, self._buffers = "", "", "", None
        if params is None:
            self._folder = os.fspath(model)
            return
        if os.path.isdir(model):
            prefix = Path(model, params)
            model, params = f"{prefix}.json", f"{prefix}.pdiparams"
            model = model if os.path.isfile(model) else f"{prefix}.pdmodel"
        if not os.path.isfile(model):
            raise InferenceError(f"{model}: no such file")
        self._program, self._params = os.fspath(model), os.fspath(params)

    def set_prog_file(self, path: PathLike, /) -> None:
        self._program, self._buffers = os.fspath(path), None

    def set_params_file(self, path: PathLike, /) -> None:
        self._params, self._buffers = os.fspath(path), None

    def set_model_buffer(
        self, program: bytes | str, program_size: int, params: bytes, params_size: int, /
    ) -> None:
        """The contents of the two files, for a model that is not on disk."""
        program = program.encode() if isinstance(program, str) else program
        if program_size > len(program) or params_size > len(params):
            raise InferenceError("set_model_buffer: a size is larger than its buffer")
        self._buffers = bytes(program[:program_size]), bytes(params[:params_size] or b"")

    def model_dir(self) -> str:
        return self._folder

    def prog_file(self) -> str:
        return self._program

    def params_file(self) -> str:
        return self._params

    def model_from_memory(self) -> bool:
        return self._buffers is not None

    # What is honoured.

    def set_cpu_math_library_num_threads(self, count: int, /) -> None:
        """The most threads of one run. As in Paddle, the default is one."""
        self._threads = max(int(count), 1)

    def cpu_math_library_num_threads(self) -> int:
        return self._threads

    enable_profile = _switch("profile")
    """The time of each kind of op is printed when the predictor goes."""

    def summary(self) -> str:
        model = "from memory" if self._buffers else self._program or self._folder
        rows = {"model": model, "params": self._params, "threads": self._threads, **self._switches}
        return "\n".join(f"{name:16} {value}" for name, value in rows.items())

    # What only tunes Paddle.

    switch_ir_optim, ir_optim = _switch("ir_optim"), _answer("ir_optim", default=True)
    enable_new_ir, new_ir_enabled = _switch("new_ir"), _answer("new_ir")
    disable_glog_info, glog_info_disabled = _switch("quiet"), _answer("quiet")
    switch_use_feed_fetch_ops, use_feed_fetch_ops_enabled = _switch("feed"), _answer("feed")
    switch_specify_input_names, specify_input_name = _switch("names"), _answer("names")
    enable_onednn = enable_mkldnn = _switch("onednn")
    disable_onednn = disable_mkldnn = _switch("onednn", default=False)
    onednn_enabled = mkldnn_enabled = _answer("onednn", default=True)

    enable_onednn_bfloat16 = enable_mkldnn_bfloat16 = set_bfloat16_op = _accepted
    enable_onednn_int8 = enable_mkldnn_int8 = set_onednn_op = set_mkldnn_op = _accepted
    set_onednn_cache_capacity = set_mkldnn_cache_capacity = _accepted
    disable_onednn_fc_passes = disable_mkldnn_fc_passes = _accepted
    enable_memory_optim = enable_new_executor = set_optimization_level = enable_cinn = _accepted
    delete_pass = enable_custom_passes = switch_ir_debug = _accepted
    set_optim_cache_dir = use_optimized_model = enable_low_precision_io = _accepted
    exp_disable_mixed_precision_ops = exp_enable_mixed_precision_ops = _accepted

    def pass_builder(self) -> PassBuilder:
        return PassBuilder()

    # Other hardware and engines.

    enable_use_gpu = _warning("GPU back end")
    enable_custom_device = _warning("custom devices")
    enable_onnxruntime = _warning("onnxruntime engine", "its own compiler runs the model")
    enable_openvino_engine = _warning("OpenVINO engine", "its own compiler runs the model")
    enable_tensorrt_engine = _refusal("TensorRT")
    collect_shape_range_info = _refusal("TensorRT, and collects no shape ranges for it")
    enable_xpu, enable_ipu = _refusal("XPU back end"), _refusal("IPU back end")

    def enable_save_optim_model(self, save_optimized_model: bool = False) -> None:
        if save_optimized_model:
            message = "xdsl_pir saves no optimised model here; use pir-translate -p inference"
            warnings.warn(message, RuntimeWarning, stacklevel=2)

    # These take effect only with one of those.
    disable_gpu = disable_onnxruntime = enable_ort_optimization = _accepted
    exp_enable_use_cutlass = set_xpu_device_id = set_xpu_config = set_ipu_config = _accepted
    set_trt_dynamic_shape_info = enable_tuned_tensorrt_dynamic_shape = _accepted
    enable_tensorrt_memory_optim = enable_tensorrt_varseqlen = enable_tensorrt_dla = _accepted
    enable_tensorrt_explicit_quantization = enable_tensorrt_inspector = _accepted
    exp_disable_tensorrt_ops = exp_disable_tensorrt_subgraph = _accepted
    exp_disable_tensorrt_dynamic_shape_ops = set_tensorrt_optimization_level = _accepted

    use_gpu = use_xpu = onnxruntime_enabled = openvino_engine_enabled = _answer()
    tensorrt_engine_enabled = tensorrt_dynamic_shape_enabled = _answer()
    tuned_tensorrt_dynamic_shape = shape_range_info_collected = _answer()
    onednn_int8_enabled = mkldnn_int8_enabled = _answer()

    def gpu_device_id(self) -> int:
        return 0

    xpu_device_id = memory_pool_init_size_mb = gpu_device_id
