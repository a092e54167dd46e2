"""The layout, the Space's files, the wheel and the examples in the docs."""

import ast
import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions
from itertools import chain, pairwise
from pathlib import Path

import pytest
from huggingface_hub.utils import filter_repo_objects
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from bot import cores

ROOT = Path(__file__).parent.parent
SOURCES = [*ROOT.glob("bot/**/*.py"), *ROOT.glob("tokenizer/*.py")]
LAYERS = [
    ["tokenizer"],
    ["cores", "errors", "quiet", "reply"],
    ["checkpoint", "english"],
    ["documents", "model"],
    ["reading", "generation"],
    ["understanding"],
    ["answering", "summarizing"],
    ["tasks"],
    ["conversation"],
    ["bot"],
    ["web", "training"],
    ["cli"],
]
RANK = {name: i for i, layer in enumerate(LAYERS) for name in layer}
EXAMPLES = [
    pytest.param(code, id=f"{page.stem}-{number}")
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    for number, code in enumerate(re.findall(r"(?s)```python\n(.*?)```", page.read_text("utf-8")))
    if "7860" not in code  # those need a server, and run in tests/web
]


def part(module):
    """`bot.web.openai.routes` is in "web", and `bot.Bot` in "bot"."""
    top, below, *_ = [*module.split("."), ""]
    if top != "bot":
        return top
    return below if below in RANK else "bot"


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (part(alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (part(f"{node.module}.{alias.name}") for alias in node.names)


def test_imports_point_one_way():
    heavy = {
        "tensorflow": {"model", "training"},
        "keras": {"model", "training"},
        "gradio": {"web"},
        "model": {"model", "training", "cli"},
    }
    for path in SOURCES:
        own = part(".".join(path.relative_to(ROOT).with_suffix("").parts))
        for other in set(imports(path)) - {own}:
            assert RANK.get(other, -1) < RANK[own], f"{path} imports {other}"
            assert own in heavy.get(other, {own}), f"{path} imports {other}"


def test_the_space_installs_what_the_package_does():
    wanted = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert (ROOT / "requirements.txt").read_text().split() == wanted
    locked = {
        p["name"]: p["version"] for p in tomllib.loads((ROOT / "uv.lock").read_text())["package"]
    }
    assert f"\nsdk_version: {locked['gradio']}\n" in (ROOT / "README.md").read_text("utf-8")


def test_what_is_imported_is_declared_and_serving_needs_no_extra():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    installed = packages_distributions()

    def modules(requirements):
        names = {canonicalize_name(Requirement(each).name) for each in requirements}
        return {m for m, owners in installed.items() if names & set(map(canonicalize_name, owners))}

    serving = modules(project["dependencies"])
    extra = modules(chain(*project["optional-dependencies"].values()))
    used = set()
    for path in SOURCES:
        used |= (wanted := set(imports(path)) - {*RANK, *sys.stdlib_module_names})
        trains = {"training", "model"} & set(path.relative_to(ROOT).parts)
        assert wanted <= serving | (extra if trains else set()), path
    needed = {canonicalize_name(owner) for module in used for owner in installed[module]}
    assert {canonicalize_name(Requirement(each).name) for each in project["dependencies"]} <= needed


def test_the_documented_upload_takes_the_project_and_nothing_else():
    (command,) = re.findall(
        r"(?s)hf upload YOU/gistbot .*?(?=```)", (ROOT / "docs/hosting.md").read_text("utf-8")
    )
    words = [word for word in shlex.split(command) if word.strip()]
    patterns = [word for flag, word in pairwise(words) if flag == "--include"]
    kept = (
        p
        for part in ("bot", "tokenizer", "checkpoints/default")
        for p in (ROOT / part).rglob("*.*")
    )
    own = [p.relative_to(ROOT).as_posix() for p in kept if p.suffix != ".pyc"]
    own += ["app.py", "README.md", "requirements.txt", "LICENSE"]
    private = [
        "article.txt",
        ".env",
        "notes/README.md",
        "checkpoints/mine/config.json",
        ".venv/bin/app.py",
    ]
    assert list(filter_repo_objects(own + private, allow_patterns=patterns)) == own


@pytest.mark.parametrize(
    ("files", "count"),
    [
        ({"cpu.max": "200000 100000"}, 2),
        ({"cpu.max": "50000 100000"}, 1),
        ({"cpu.max": "max 100000"}, 16),
        ({"cpu/cpu.cfs_quota_us": "250000", "cpu/cpu.cfs_period_us": "100000"}, 3),
        ({"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 16),
        ({}, 16),
    ],
)
def test_cores_are_counted_as_the_container_allows(files, count, tmp_path, monkeypatch):
    (tmp_path / "cpu").mkdir()
    for name, content in files.items():
        (tmp_path / name).write_text(content + "\n")
    monkeypatch.setattr(cores, "CGROUP", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(16), raising=False)
    assert cores.cores() == count


def test_the_wheel_runs_outside_the_checkout(tmp_path, article):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=ROOT,
        check=True,
    )
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path)
    script = """
import sys, bot.checkpoint.folder, bot.web
assert bot.checkpoint.folder.DEFAULT.is_relative_to(sys.argv[1])
print(bot.Bot.load().conversation().send(sys.stdin.read()).read(), bot.web.create_app())
"""
    done = subprocess.run(
        [sys.executable, "-c", script, tmp_path],
        input=article,
        text=True,
        capture_output=True,
        cwd=tmp_path,
        env=os.environ | {"HF_HUB_OFFLINE": "1"},
    )
    assert "Marlow" in done.stdout, done.stderr
    assert (tmp_path / "bot/py.typed").exists()


def test_train_without_the_extra_says_what_to_install(monkeypatch):
    from click.testing import CliRunner

    from bot.cli import main

    monkeypatch.setitem(sys.modules, "tensorflow", None)
    assert '".[train]"' in CliRunner().invoke(main, ["train", "a.csv", "--out", "b"]).output


@pytest.mark.parametrize("code", EXAMPLES)
def test_the_examples_in_the_docs_run(code, tmp_path, monkeypatch, capsys):
    shutil.copy(ROOT / "tests/cases/texts/bridge.txt", tmp_path / "article.txt")
    (tmp_path / "tests").symlink_to(ROOT / "tests")
    monkeypatch.chdir(tmp_path)
    exec(code, names := {"__name__": "example"})
    assert "Marlow" in capsys.readouterr().out or {"app", "demo"} & set(names)
