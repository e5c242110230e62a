"""Check that PaddleOCR, unedited, reads a drawn page under `pir-python` as it does on Paddle.

    python scripts/check_paddleocr.py DETECTOR RECOGNISER [--orientation FOLDER] \\
        --paddle-python VENV/bin/python

The folders are PaddleOCR's exported models, each with its `inference.yml`. Both Pythons need
`pip install paddleocr`, and only the other one Paddle. Nothing is downloaded.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

MARK = "lines: "
WORDS = "paddle layer gradient tensor region kernel value buffer 2048 shape loop model"


def draw_page(path: Path, lines: int) -> list[str]:
    from PIL import Image, ImageDraw, ImageFont

    rng = np.random.default_rng(0)
    texts = [" ".join(rng.choice(WORDS.split(), rng.integers(1, 6))) for _ in range(lines)]
    page = Image.new("RGB", (800, 56 * lines + 40), "white")
    for number, text in enumerate(texts):
        font = ImageFont.load_default(int(rng.integers(22, 34)))
        ImageDraw.Draw(page).text((rng.integers(20, 90), 20 + 56 * number), text, "black", font)
    page.save(path)
    return texts


def read_page(options: argparse.Namespace) -> None:
    """This is the application. It runs once in each Python."""
    import paddle
    import yaml
    from paddleocr import PaddleOCR

    folders = {"text_detection": options.detector, "text_recognition": options.recogniser}
    folders |= {"textline_orientation": options.orientation} if options.orientation else {}
    models = {}
    for role, folder in folders.items():
        description = yaml.safe_load(Path(folder, "inference.yml").read_text("utf-8"))
        models[f"{role}_model_name"] = description["Global"]["model_name"]
        models[f"{role}_model_dir"] = folder
    (result,) = PaddleOCR(
        use_doc_orientation_classify=False,
        use_doc_unwarping=False,
        use_textline_orientation=bool(options.orientation),
        enable_mkldnn=False,  # Paddle 3.3.1 fails on these models with it.
        **models,
    ).predict(options.read)
    found = result["rec_texts"], [*map(float, result["rec_scores"])], result["rec_boxes"].tolist()
    print(MARK + json.dumps([paddle.__name__, *found]))


def read_by(python: list[str], page: Path) -> list:
    environment = os.environ | {
        "PADDLE_PDX_DISABLE_MODEL_SOURCE_CHECK": "True",
        "PADDLE_PDX_CACHE_HOME": str(page.parent),
        "HF_HUB_OFFLINE": "1",
    }
    command = [*python, __file__, *sys.argv[1:], "--read", str(page)]
    done = subprocess.run(command, capture_output=True, text=True, env=environment)
    if done.returncode:
        sys.exit(done.stderr)
    return json.loads(done.stdout.partition(MARK)[2].partition("\n")[0])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("detector")
    parser.add_argument("recogniser")
    parser.add_argument("--orientation", metavar="FOLDER")
    parser.add_argument("--paddle-python", required=True)
    parser.add_argument("--lines", type=int, default=20)
    parser.add_argument("--read", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.read:
        return read_page(options) or 0
    with tempfile.TemporaryDirectory() as scratch:
        drawn = draw_page(page := Path(scratch, "page.png"), options.lines)
        ours = read_by([sys.executable, "-c", "from xdsl_pir.tools.python import *; main()"], page)
        theirs = read_by([options.paddle_python], page)
    assert (ours[0], theirs[0]) == ("xdsl_pir", "paddle")
    assert ours[1] == theirs[1] != [], (ours[1], theirs[1])
    np.testing.assert_allclose(ours[2], theirs[2], atol=5e-3)
    np.testing.assert_allclose(ours[3], theirs[3], atol=1)
    print(f"{len(ours[1])} lines, all as on Paddle; {len({*ours[1]} & {*drawn})} just as drawn")
    return 0


if __name__ == "__main__":
    sys.exit(main())
