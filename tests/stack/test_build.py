"""The Makefile's way to the OCR models when no folder is named."""

import os
from pathlib import Path

import pytest
from servers import serving


def build(emulator, folder, hub):
    (folder / "artifacts").mkdir(exist_ok=True)
    settings = {"ARTIFACTS_DIR": str(folder / "artifacts"), "OUT": str(folder / "kept"), "HUB": hub}
    emulator.run("make", "build-Ingest", COUNTERSIGN_BINARIES=os.environ["COUNTERSIGN_BINARIES"], **settings)
    return sorted(path.name for path in (folder / "artifacts/models").iterdir())


def test_the_models_come_from_the_hub_once(emulator, tmp_path):
    asked = []

    def hub(request):
        asked.append(request.path)
        return 200, {}, next(Path(os.environ["COUNTERSIGN_MODELS"]).rglob(Path(request.path).name)).read_bytes()

    with serving(hub) as url:
        for _ in range(2):
            assert build(emulator, tmp_path, url) == ["PP-OCRv6_det_small.onnx", "PP-OCRv6_rec_small.onnx"]
    assert sorted(asked) == ["/det/PP-OCRv6_det_small.onnx", "/rec/PP-OCRv6_rec_small.onnx"]


def test_a_model_with_another_hash_is_neither_shipped_nor_kept(emulator, tmp_path):
    with serving(lambda _: (200, {}, b"another model")) as url, pytest.raises(RuntimeError, match="FAILED"):
        build(emulator, tmp_path, url)
    assert list(tmp_path.rglob("*.onnx")) == []
