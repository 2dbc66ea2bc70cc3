import pytest


@pytest.fixture(scope="session")
def built(pytestconfig):
    folder = pytestconfig.rootpath / "_build/html"
    if not folder.is_dir():
        pytest.skip("The site is not built: run `make book`.")
    return folder
