#!/usr/bin/env bash
# Runs the tests on Windows' Python 3.11, under wine. Needs Debian and micromamba.
# Arguments go to pytest. See docs/windows.md.
set -euo pipefail
cd "$(dirname "$0")/.."

work=${REGNAL_WINDOWS:-$PWD/.venv-windows}
export WINEPREFIX=$work/wine WINEDEBUG=-all
unset PYTHONPATH

if ! command -v wine > /dev/null; then
    root=$([ "$(id -u)" = 0 ] || echo sudo)
    $root apt-get update
    $root apt-get install --yes --no-install-recommends wine wine64
fi
if [ ! -f "$work/python/python.exe" ]; then
    micromamba create --yes --prefix "$work/python" --platform win-64 \
        --override-channels --channel conda-forge python=3.11
fi
if [ ! "$work/ready" -nt pyproject.toml ]; then
    # This machine's pip fetches Windows' wheels. It judges markers by this machine, so what only
    # Windows needs is named here.
    python3 -c 'import tomllib
print(*tomllib.load(open("pyproject.toml", "rb"))["project"]["dependencies"], sep="\n")' \
        > "$work/requirements.txt"
    packages=$work/python/Lib/site-packages
    python3 -m pip install --quiet --upgrade --disable-pip-version-check --target "$packages" --platform win_amd64 \
        --python-version 3.11 --only-binary :all: --requirement "$work/requirements.txt" \
        pytest playwright axe-playwright-python colorama
    touch "$work/ready"
fi
echo "Z:$PWD/src" > "$work/python/Lib/site-packages/regnal.pth"

trap 'wineserver --kill 2> /dev/null || true' EXIT
# Under wine, Python takes only a pipe or a console for its standard streams.
true | wine "$work/python/python.exe" -m pytest -p no:cacheprovider -m "not slow" \
    --ignore tests/test_manual.py "$@" 2>&1 | cat
