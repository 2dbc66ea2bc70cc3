import pytest
from built_site import ENGLISH, NO_ENGLISH, SITE


@pytest.fixture(scope="session")
def built():
    return pytest.skip(NO_ENGLISH) if ENGLISH is None else SITE / ENGLISH
