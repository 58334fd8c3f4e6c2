#!/bin/sh
# Builds the environment that the Open edX tests run their platform in.
# Then: OPENEDX_PYTHON=FOLDER/bin/python pytest -m browser tests/openedx
set -eu
folder=${1:?Usage: build.sh FOLDER}
python3 -m venv "$folder"
"$folder/bin/pip" install --quiet --requirement "$(dirname "$0")/requirements.txt"
