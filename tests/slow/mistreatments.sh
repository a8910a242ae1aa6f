# Sourced: real environments from PyPI, and the ways in which people break them.
# The wheels take about 12 GB in $ENVIRONMENT_CACHE, where they stay.
# shellcheck shell=bash disable=SC2034 # the callers read the variables

cache=${ENVIRONMENT_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/underpin-environments}
python=$(python3.11 -c 'import sys; print(sys.executable)')
site=lib/python3.11/site-packages
uv=$cache/tools/bin/uv
export PYTHONDONTWRITEBYTECODE=1 UV_CACHE_DIR=${UV_CACHE_DIR:-$cache/uv}

# keep NAME REQUIREMENT...
keep() {
  [[ -d $cache/$1 ]] && return
  "$python" -m venv "$cache/$1.part"
  "$uv" pip install --quiet --python "$cache/$1.part/bin/python" "${@:2}"
  mv "$cache/$1.part" "$cache/$1"
}

[[ -x $uv ]] || { "$python" -m venv "$cache/tools" && "$cache/tools/bin/pip" install --quiet uv env-doctor; }
keep new torch torchvision torchaudio numpy
keep old torch==2.5.1 torchvision==0.20.1 'numpy<2' pandas==2.0.3 h5py==3.9.0 scipy==1.11.4 \
  opencv-python-headless==4.8.1.78 scikit-learn==1.3.2 pyarrow==14.0.2

# activate NAME: a fresh copy of that environment becomes $venv, and comes first on PATH.
activate() {
  venv=$(mktemp -d -p "$cache")
  "$python" -m venv "$venv"
  rm -r "${venv:?}/$site"
  cp -al "$cache/$1/$site" "$venv/$site"
  export PATH=$venv/bin:$PATH
}

# As `pip install --no-deps`. uv links the files from its cache, which is quicker.
force() { "$uv" pip install --quiet --no-deps --python "$venv/bin/python" "$@"; }
remove() { "$uv" pip uninstall --quiet --python "$venv/bin/python" "$@"; }

# Each sets `module`, whose import then fails, and `culprit`, which a good answer names.

torchvision_too_old() {
  activate new
  force torchvision==0.20.1
  module=torchvision culprit=torchvision
}

torchvision_too_new() {
  activate old
  force torchvision==0.23.0
  module=torchvision culprit=torchvision
}

pandas_of_numpy_1() {
  activate new
  force pandas==2.0.3 pytz tzdata python-dateutil==2.9.0.post0 six
  module=pandas culprit=pandas
}

numpy_upgraded() {
  activate old
  force numpy==2.2.6
  module='h5py, cv2' culprit=h5py
}

numba_refuses_numpy() {
  activate new
  force numba==0.60.0 llvmlite==0.43.0
  module=numba culprit=numba
}

library_deleted() {
  activate old
  rm "$venv/$site/nvidia/cufft/lib/libcufft.so.11"
  module=torch culprit=cufft
}

library_cut_short() {
  activate old
  local file=$venv/$site/nvidia/curand/lib/libcurand.so.10
  head -c 100000 "$file" >"$file.cut" && mv "$file.cut" "$file"
  module=torch culprit=curand
}

source_deleted() {
  activate old
  rm "$venv/$site/pandas/core/frame.py"
  module=pandas culprit=pandas
}

nvidia_wheel_removed() {
  activate old
  remove nvidia-cufft-cu12
  module=torch culprit=cufft
}

nvidia_wheels_never_installed() {
  activate old
  remove nvidia-{cublas,cufft,cusparse,cusolver,curand,cuda-runtime,cuda-cupti}-cu12
  module=torch culprit=cufft
}

cu11_over_cu12() {
  activate old
  force nvidia-nccl-cu11==2.14.3
  module=torch culprit=nvidia-nccl-cu11
}

one_of_two_opencvs_removed() {
  activate old
  force opencv-python==4.8.1.78
  remove opencv-python
  module=cv2 culprit=opencv-python-headless
}

wheel_of_another_python() {
  activate old
  remove h5py
  "$uv" pip install --quiet --no-deps --python-version 3.10 --target "$venv/$site" h5py==3.9.0
  module=h5py culprit=h5py
}

toolkit_hides_nvjitlink() {
  activate old
  "$uv" pip install --quiet --no-deps --target "$venv/cuda-12.1" nvidia-nvjitlink-cu12==12.1.105
  export LD_LIBRARY_PATH=$venv/cuda-12.1/nvidia/nvjitlink/lib
  module=torch culprit=LD_LIBRARY_PATH
}

mistreatments=(torchvision_too_old torchvision_too_new pandas_of_numpy_1 numpy_upgraded
  numba_refuses_numpy library_deleted library_cut_short source_deleted nvidia_wheel_removed
  nvidia_wheels_never_installed cu11_over_cu12
  one_of_two_opencvs_removed wheel_of_another_python toolkit_hides_nvjitlink)
