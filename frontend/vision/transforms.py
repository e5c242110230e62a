"""Paddle's transforms of images are not here. Each can be imported, and is refused when made."""

from typing import NoReturn

from xdsl_pir.ops.errors import OpError

from .._lacking import refuse_unknown_names

_NAMES = (
    "BaseTransform BrightnessTransform CenterCrop ColorJitter Compose ContrastTransform Grayscale "
    "HueTransform Normalize Pad RandomAffine RandomCrop RandomErasing RandomHorizontalFlip "
    "RandomPerspective RandomResizedCrop RandomRotation RandomVerticalFlip Resize "
    "SaturationTransform ToTensor Transpose"
)


def _refusing(name: str) -> type:
    def refuse(self: object, *args: object, **kwargs: object) -> NoReturn:
        raise OpError(f"xdsl_pir has only a part of Paddle's API, and lacks vision's {name}")

    return type(name, (), {"__init__": refuse})


globals().update({name: _refusing(name) for name in _NAMES.split()})
refuse_unknown_names(__name__)
