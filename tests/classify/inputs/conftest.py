import pytest

from classify.inputs.examples import read_examples


@pytest.fixture
def read(tmp_path):
    """Save files under their names, read the first name's top folder or file, and return examples and problems."""

    def run(files, **options):
        for name, content in files.items():
            (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        problems = []
        first = tmp_path / next(iter(files)).partition("/")[0]
        examples = list(read_examples([first], on_problem=problems.append, **options))
        return examples, [str(problem).replace(f"{tmp_path.as_posix()}/", "") for problem in problems]

    return run
