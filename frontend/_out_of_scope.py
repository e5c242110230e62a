"""The parts of Paddle that this package leaves out on purpose, each with the reason."""

NO_COLLECTIVES = "it runs in one process, with no collectives"
NO_DATA_SETS = "it has no data sets"
NO_OLD_PROGRAMS = "it has neither Paddle's C++ core nor its programs from before PIR"

_ALL = "*"
"""Every missing name of a module, and of those below it."""

_LEFT_OUT = {
    "it runs on the CPU only": {
        "paddle.device": _ALL,
        "paddle": """CUDAPinnedPlace CUDAPlace XPUPinnedPlace XPUPlace IPUPlace CustomPlace
            get_cuda_rng_state set_cuda_rng_state cuda""",
        "paddle.static": """IpuCompiledProgram IpuStrategy cuda_places ipu_shard_guard
            set_ipu_shard xpu_places""",
        "paddle.linalg": "fp8_fp8_half_gemm_fused",
        "paddle.Tensor": "cuda pin_memory",
    },
    "all draws come from one generator, which `seed` sets": {"paddle": "Generator"},
    "it does not stand in for PyTorch": {"paddle": "enable_compat disable_compat use_compat_guard"},
    "its tensors hold numbers, in numpy's memory": {
        "paddle": "MmapStorage pstring raw",
        "paddle.Tensor": """block get_map_tensor get_selected_rows grad_ offset reconstruct_from_
            rows set_string_list set_tensor set_vocab type""",
    },
    NO_COLLECTIVES: {
        "paddle": "DataParallel",
        "paddle.distributed": _ALL,
        "paddle.static": "ctr_metric_bundle",
        "paddle.static.nn": "sparse_embedding",
        "paddle.Tensor": "num_shard placements process_mesh",
    },
    "Paddle has only a GPU kernel for it": {
        "paddle.nn.functional": """flash_attention_v3_varlen flash_attn_varlen_qkvpacked
            flashmask_attention margin_cross_entropy moe_permute moe_unpermute sparse_attention""",
        "paddle.nn.functional.flash_attention": "flash_attention flash_attn_unpadded",
        "paddle.vision.ops": "decode_jpeg",
    },
    "it has no fused layers, since its compiler fuses the plain ones": {"paddle.incubate.nn": _ALL},
    NO_OLD_PROGRAMS: {"paddle": "fluid", "paddle._legacy_C_ops": _ALL},
    "it lacks these parts of the old static graph, which Paddle 3 too runs only with PIR off": {
        "paddle.static": "WeightNormParamAttr",
        "paddle.static.nn": """nce row_conv sequence_conv sequence_expand sequence_first_step
            sequence_last_step sequence_pool sequence_softmax""",
    },
    NO_DATA_SETS: {
        "paddle": "audio hub",
        "paddle.dataset": _ALL,
        "paddle.vision": "datasets",
    },
    "it has no training loop of its own; write one with an optimizer": {
        "paddle": "Model callbacks hapi",
    },
    "it has no probability distributions": {"paddle": "distribution"},
    "it has no models; their source files run, if you bring them": {"paddle.vision": "models"},
}


def reason_for(owner: str, name: str) -> str | None:
    """`owner` is Paddle's path of a module, or `paddle.Tensor`."""
    for reason, modules in _LEFT_OUT.items():
        for module, names in modules.items():
            is_in_whole = names == _ALL and f"{owner}.".startswith(f"{module}.")
            if is_in_whole or (module == owner and name in names.split()):
                return reason
    return None
