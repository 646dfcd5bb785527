"""mypy trusts `_native.pyi`, so here it is compared with the module."""

import ast
import re
from pathlib import Path

import kartstep
from kartstep import _native


def check_scope(statements, scope):
    declared = set()
    for node in statements:
        if isinstance(node, ast.AnnAssign) and ast.unparse(node.annotation) != "TypeAlias":
            declared.add(node.target.id)
        elif isinstance(node, ast.ClassDef):
            declared.add(node.name)
            check_scope(node.body, getattr(scope, node.name))
        elif isinstance(node, ast.FunctionDef):
            declared.add(node.name)
            check_function(node, getattr(scope, node.name))
    assert public(declared) == public(vars(scope)), scope


def check_function(node, function):
    if "property" in map(ast.unparse, node.decorator_list):
        assert isinstance(function, property), node.name
        return
    signature = function.__nb_signature__[0][0]
    actual = re.findall(r"(\w+): ", signature)
    positional, named = (
        [parameter.arg for parameter in group if parameter.arg != "self"]
        for group in (node.args.posonlyargs, node.args.args + node.args.kwonlyargs)
    )
    assert len(actual) == len(positional) + len(named), signature
    assert actual[len(positional) :] == named, signature


def public(names):
    return {name for name in names if not name.startswith("_")}


def test_race_options_lists_every_option_but_the_seed():
    assert set(kartstep.RaceOptions.__annotations__) == set(_native.RACE_OPTIONS) - {"seed"}


def test_the_stub_has_the_names_and_parameters_of_the_module():
    stub = Path(kartstep.__file__).with_name("_native.pyi")
    check_scope(ast.parse(stub.read_text()).body, _native)
