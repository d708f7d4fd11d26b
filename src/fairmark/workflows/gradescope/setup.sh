#!/bin/sh
# Gradescope runs this once, as root, to build the image.
set -eu
root=${AUTOGRADER_ROOT:-/autograder}
cd "$root/source"

# Submissions run as other users. They must be able to read Python, so it is not under source/.
umask 022
runtime=$root/runtime

if ! /usr/bin/python3 -m pip --version || ! /sbin/ldconfig -p | grep -q libseccomp.so.2; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install --yes python3-pip libseccomp2
fi
/usr/bin/python3 -m pip install --no-cache-dir --upgrade --target "$runtime/uv" 'uv>=0.8,<1'
uv() { "$runtime/uv/bin/uv" --no-cache "$@"; }

# The instructor's version of Python. Where the system lacks it, as Ubuntu 22.04 does, uv fetches it.
python=$(cat python-version)
if [ -x "/usr/bin/python$python" ]; then python=/usr/bin/python$python; else export UV_MANAGED_PYTHON=1; fi
export UV_PYTHON_INSTALL_DIR="$runtime/python"
uv venv --clear --python "$python" "$runtime/venv"
unset UV_MANAGED_PYTHON

uv pip install --python "$runtime/venv/bin/python" --compile-bytecode \
    --requirements requirements.txt --constraints constraints.txt

# Or Matplotlib would list the fonts again for every submission.
MPLCONFIGDIR=$runtime/matplotlib "$runtime/venv/bin/python" -c 'import matplotlib.font_manager'
