# A Python project whose tests and linters run without asking.
load("@std//postures.star", "cautious")
load("@std//python.star", "python")

cautious()
python(registries = ["packages.example.com"])

prefix_rule([["pytest", "ruff", "mypy"]])
prefix_rule([["python", "python3"], "-m", ["pytest", "unittest"]])
prefix_rule(
    ["twine", "upload"],
    "forbidden",
    justification = "Releases are made by CI. Push a tag instead.",
    match = ["python3 -m twine upload dist/a.whl"],
)

def test_tools():
    assert_script("ruff check . && python3 -m pytest -q", "allow")
    assert_command("python3 -c pass", "prompt")
    assert_host("packages.example.com:443", "allow", during = "pip install requests")
