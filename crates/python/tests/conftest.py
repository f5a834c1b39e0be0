from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]


@pytest.fixture(scope="session")
def shop():
    return ROOT / "examples/shop/src/main/java"


@pytest.fixture(scope="session")
def shop_sources(shop):
    return {path.relative_to(shop).as_posix(): path.read_text() for path in sorted(shop.rglob("*.java"))}


@pytest.fixture(scope="session")
def texts(shop_sources):
    return list(shop_sources.values())
