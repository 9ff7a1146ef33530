#!/usr/bin/env python3
"""Translates Python files to Julia, runs them, and compares the results with the files' comments.

    check_julia.py JULIA 'kirin-opt --canonicalize' FILE...

A comment `# f(1, 2) == 3` or `# f(0) raises ZeroDivisionError` names a call and its outcome.
"""

from __future__ import annotations

import inspect
import math
import re
import runpy
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

CASE = re.compile(r"(?m)^# ((\w+)\(.*?\)) (?:== (.*?)|(raises \w+))(?:, compared by .*)?$")
RUNTIME = re.compile(r"(?ms)^module Py$.*?^end # module Py$")
TIMEOUT_SECONDS = 1800

# Prints a line for each call. Files with the same run-time library share one copy, which compiles once.
DRIVER = """
const runtimes = Dict{String,Module}()

function load(runtime, program)
    scope = Module()
    library = get!(runtimes, runtime) do
        Base.include_string(Module(), runtime)
    end
    Core.eval(scope, :(const Py = $library))
    Base.include_string(scope, program)
    scope
end

describe(error) = "failed: " * replace(first(sprint(showerror, error), 300), '\\n' => ' ')

function outcome(scope, call)
    try
        Base.include_string(scope, "Py.repr($call)")
    catch wrapped
        error = wrapped isa LoadError ? wrapped.error : wrapped
        error isa StackOverflowError ? "raises RecursionError" :
        nameof(typeof(error)) === :Error ? "raises " * error.name : describe(error)
    end
end

function check(runtime, program, calls)
    scope = try
        load(runtime, program)
    catch error
        describe(error)
    end
    for call in calls
        println(scope isa Module ? Base.invokelatest(outcome, scope, call) : scope)
        flush(stdout)
    end
end
"""


def literal(value: object) -> str:
    """Writes a Python value as the Julia value that stands for it."""
    match value:
        case None:
            return "nothing"
        case bool():
            return str(value).lower()
        case int():
            return str(value) if -(2**63) <= value < 2**63 else f'big"{value}"'
        case float():
            return repr(value) if math.isfinite(value) else repr(value).replace("inf", "Inf").replace("nan", "NaN")
        case str():
            return '"' + re.sub(r'[^ -~]|["$\\]', lambda found: f"\\U{ord(found[0]):08x}", value) + '"'
        case tuple():
            return "(" + "".join(f"{literal(item)}, " for item in value) + ")"
        case list():
            return "Any[" + ", ".join(map(literal, value)) + "]"
        case range():
            return "Py.range" + literal((value.start, value.stop, value.step))
    raise TypeError(f"{value!r} has no Julia literal")


def julia_call(call: str, name: str, scope: dict[str, object]) -> str:
    """Rewrites a Python call so that it passes every parameter by position."""
    function = scope[name]
    assert callable(function)
    bound = eval("bind" + call.removeprefix(name), {**scope, "bind": inspect.signature(function).bind})
    bound.apply_defaults()
    return f'var"{name}"({", ".join(map(literal, bound.arguments.values()))})'


def run_julia(julia: str, script: str) -> list[str]:
    """Gives the lines that the script printed, however it ended."""
    with tempfile.TemporaryDirectory() as directory:
        source, output = Path(directory, "check.jl"), Path(directory, "output")
        source.write_text(script, encoding="utf-8")
        with output.open("wb") as sink:
            command = [julia, "--startup-file=no", "--compile=min", "-O0", str(source)]
            try:
                done = subprocess.run(
                    command, stdout=sink, stderr=subprocess.PIPE, timeout=TIMEOUT_SECONDS, check=False
                )
                if done.returncode:
                    print(f"Julia exited with status {done.returncode}: {done.stderr.decode(errors='replace')[:2000]}")
            except subprocess.TimeoutExpired:
                print(f"Julia did not finish in {TIMEOUT_SECONDS} seconds")
        return output.read_text(encoding="utf-8").split("\n")[:-1]


def main(julia: str, command: str, *paths: str) -> int:
    passed = failed = 0
    script = [DRIVER]
    expectations: list[tuple[str, str]] = []
    for path in map(Path, paths):
        cases = CASE.findall(path.read_text(encoding="utf-8"))
        emit = [*shlex.split(command), str(path), "--emit", "julia"]
        done = subprocess.run(emit, capture_output=True, encoding="utf-8", timeout=TIMEOUT_SECONDS, check=False)
        runtime = RUNTIME.search(done.stdout)
        if done.returncode or not runtime:
            print(f"{path.name}: no translation: {done.stderr.strip()[:300]}")
            failed += max(len(cases), 1)
            continue
        scope = runpy.run_path(str(path))
        calls = [julia_call(call, name, scope) for call, name, _, _ in cases]
        script.append("check" + literal((runtime[0], done.stdout[runtime.end() :], calls)))
        expectations += [(f"{path.name} {call}", value or error) for call, _, value, error in cases]

    outcomes = iter(run_julia(julia, "\n".join(script)))
    for label, expected in expectations:
        outcome = next(outcomes, "no result")
        if outcome == expected:
            passed += 1
        else:
            failed += 1
            print(f"{label}: expected {expected}, got {outcome}")
    print(f"{passed} passed, {failed} failed")
    return int(failed > 0 or not passed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 3 else __doc__)
