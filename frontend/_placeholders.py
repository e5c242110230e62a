"""Names that are out of scope, but that libraries import whether or not they use them.

Each can be imported and subclassed, and is refused when it is called. A name that libraries import
only in a `try` does not belong here: they would take it for working, and skip their fallback.
"""

from typing import NoReturn

from xdsl_pir.ops.errors import OpError

from ._out_of_scope import NO_COLLECTIVES, NO_DATA_SETS, NO_OLD_PROGRAMS

_FLEET = "distributed.fleet"
_PIPELINES = "LayerDesc PipelineLayer SharedLayerDesc get_rng_state_tracker"
_TRANSFORMS = """BaseTransform BrightnessTransform CenterCrop ColorJitter Compose ContrastTransform
    Grayscale HueTransform Normalize Pad RandomAffine RandomCrop RandomErasing RandomHorizontalFlip
    RandomPerspective RandomResizedCrop RandomRotation RandomVerticalFlip Resize SaturationTransform
    ToTensor Transpose"""

_NAMES = {
    NO_COLLECTIVES: {
        "distributed.auto_parallel.intermediate.parallelize": "",
        "distributed.checkpoint.load_state_dict": "_load_state_dict get_rank_to_read_files",
        "distributed.checkpoint.metadata": "LocalTensorIndex LocalTensorMetadata Metadata",
        "distributed.checkpoint.utils": "flatten_state_dict",
        "distributed.communication.group": "Group _get_global_group",
        "distributed.communication.reduce": "ReduceOp _get_reduce_op",
        "distributed.communication.stream": "",
        "distributed.parallel": "sync_params_buffers",
        f"{_FLEET}.base.topology": "",
        f"{_FLEET}.fleet": "",
        f"{_FLEET}.layers.mpu.mp_layers": "",
        f"{_FLEET}.layers.mpu.mp_ops": "",
        f"{_FLEET}.layers.mpu.random": "get_rng_state_tracker",
        f"{_FLEET}.meta_optimizers.dygraph_optimizer": """DygraphShardingOptimizer
            HybridParallelOptimizer""",
        f"{_FLEET}.meta_optimizers.dygraph_optimizer.dygraph_sharding_optimizer": """
            DygraphShardingOptimizer""",
        f"{_FLEET}.meta_optimizers.dygraph_optimizer.hybrid_parallel_optimizer": """
            HybridParallelOptimizer""",
        f"{_FLEET}.meta_parallel": f"""{_PIPELINES} ColumnParallelLinear ParallelCrossEntropy
            RowParallelLinear""",
        f"{_FLEET}.meta_parallel.parallel_layers": _PIPELINES,
        f"{_FLEET}.meta_parallel.parallel_layers.random": "get_rng_state_tracker",
        f"{_FLEET}.meta_parallel.sharding.group_sharded_optimizer_stage2": """
            GroupShardedOptimizerStage2""",
        f"{_FLEET}.model": "PipelineParallel",
        f"{_FLEET}.recompute.recompute": "check_recompute_necessary switch_rng_state_tracker",
        f"{_FLEET}.utils.hybrid_parallel_util": "fused_allreduce_gradients",
        f"{_FLEET}.utils.log_util": "logger",
        f"{_FLEET}.utils.sequence_parallel_utils": "GatherOp ScatterOp",
    },
    NO_DATA_SETS: {"dataset.common": "md5file"},
    "it downloads nothing": {
        "utils.download": """_decompress _get_unique_endpoints get_path_from_url
            get_weights_path_from_url""",
    },
    "it has no transforms of images": {"vision": _TRANSFORMS, "vision.transforms": _TRANSFORMS},
    NO_OLD_PROGRAMS: {
        "_legacy_C_ops": "",
        "base.framework": "_dygraph_tracer",
        "base.layer_helper": "LayerHelper",
        "common_ops_import": "LayerHelper",
        "framework": "LayerHelper _dygraph_tracer",
    },
    "its `weight_norm` needs no hook": {"nn.utils.weight_norm_hook": "WeightNorm"},
    "it has only the core of Paddle's API": {
        "amp.auto_cast": "amp_global_state",
        "amp.grad_scaler": "OptimizerState",
        "incubate.multiprocessing": "",
        "incubate.optimizer": "",
        "io.dataloader.dataloader_iter": "_DataLoaderIterBase",
        "nn.quant": "weight_dequantize weight_only_linear weight_quantize",
        "nn.quant.format": "ConvertibleQuantedLayer",
        "profiler.utils": "switch_job_schedule_profiler",
        "text": "ViterbiDecoder",
    },
}

PLACEHOLDERS = {
    f"xdsl_pir.{module}": dict.fromkeys(names.split(), reason)
    for reason, modules in _NAMES.items()
    for module, names in modules.items()
}
"""By module: each name, with the reason why it is out of scope."""


def placeholder(module: str, name: str) -> type:
    def refuse(self: object, *args: object, **kwargs: object) -> NoReturn:
        raise OpError(f"xdsl_pir lacks {name} on purpose: {PLACEHOLDERS[module][name]}")

    return type(name, (), {"__init__": refuse, "__module__": module})
