"""The modules in which Paddle defines its names, which other people's code imports from.

Our code is arranged otherwise. So each of these paths has homes: modules of ours, in which its
names are looked up. `_lacking` makes such a module when it is imported, if we have none.
"""

from ._placeholders import PLACEHOLDERS

_PATHS = {
    "_api linalg signal": """tensor tensor.{array,attribute,creation,linalg,logic}
        tensor.{manipulation,math,ops,random,search,stat,tensor,to_string}""",
    "nn nn.layers.transformer base": """nn.layer nn.layer.{activation,common,container}
        nn.layer.{distance,layers,loss,pooling,transformer,vision}
        nn.{common,decode,loss,modules,modules.module,vision}""",
    "nn._recurrence nn base": "nn.layer.rnn nn.rnn",
    "nn nn.layers.convolution": "nn.layer.conv nn.conv",
    "nn nn.layers.normalization": "nn.layer.norm nn.norm",
    "nn.functional": """nn.functional.{activation,common,distance,extension,input,loss,norm}
        nn.functional.flash_attention
        nn.functional.{pooling,vision}""",
    "nn.functional nn.functional.convolution": "nn.functional.conv",
    "nn.initializer nn._old_initializers": """nn.initializer base.initializer
        nn.initializer.{assign,bilinear,constant,dirac,initializer,kaiming}
        nn.initializer.{normal,orthogonal,uniform,xavier}""",
    "nn.utils": "nn.utils.{spectral_norm_hook,transform_parameters,weight_norm_hook}",
    "optimizer": """optimizer.{adadelta,adagrad,adam,adamax,adamw,asgd,lamb,lbfgs,momentum,nadam}
        optimizer.{optimizer,radam,rmsprop,rprop,sgd}""",
    "io io.loading": """io.{reader,dataloader}
        io.dataloader.{batch_sampler,collate,dataset,sampler,worker}""",
    "amp amp.casting": "amp.{auto_cast,grad_scaler}",
    "_api": "special",
    "metric": "metric.metrics",
    "autograd": "autograd.{autograd,backward_mode,py_layer}",
    "jit base": "jit.{api,dy2static,translated_layer} jit.dy2static.{program_translator,utils}",
    "static static.nn": "static.{input,io} static.nn.{common,control_flow}",
    "base _api static": """base framework framework.{framework,io,random}
        base.{backward,data_feeder,dygraph,dygraph.base,executor,framework,param_attr}
        nn.initializer.lazy_init common_ops_import""",
    "base.core": "base.libpaddle core",
    "base": "pir",
    "base.type_aliases": "_typing",
    "distributed.fleet.utils": "distributed.fleet.{recompute,recompute.recompute}",
    "incubate.autograd": "incubate.autograd.functional",
    "incubate._fused": "incubate.nn.functional",
    "utils._deprecation": "utils.deprecated",
    "utils.structures": "utils.layers_utils",
    "utils.unique_name": "base.unique_name",
}


def _expanded(pattern: str) -> list[str]:
    """`a.{b,c}` is `a.b` and `a.c`."""
    start, _, choices = pattern.removesuffix("}").partition("{")
    return [start + choice for choice in choices.split(",")]


HOMES = {
    f"xdsl_pir.{path}": [f"xdsl_pir.{home}" for home in homes.split()]
    for homes, patterns in _PATHS.items()
    for pattern in patterns.split()
    for path in _expanded(pattern)
}
for _path in (*HOMES, *PLACEHOLDERS):
    while _path != "xdsl_pir":  # It needs the packages above it too.
        HOMES.setdefault(_path, [])
        _path = _path.rpartition(".")[0]
