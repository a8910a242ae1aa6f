#!/usr/bin/env bash
# Files that are gone or overwritten come back from the package that lists them.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../machine.sh
source "$repository/tests/e2e/machine.sh"
# shellcheck source=../wheels.sh
source "$repository/tests/e2e/wheels.sh"
skip_compile_probes

library=nvidia/fft/lib/libwheelfft.so.1
make_library "$wheel_files/$library" 'char padding[9000] = "x"; int old(void) { return 11; }'
make_wheel nvidia-fft-cu11 1.0
make_library "$wheel_files/$library" 'int fft(void) { return 12; }'
cp "$wheel_files/$library" .
make_wheel nvidia-fft-cu12 1.0
# shellcheck disable=SC2016 # the loader expands it
make_extension "$wheel_files/kit/_core.so" 'int fft(void);' 'fft()' libwheelfft.so.1 \
  -Wl,--enable-new-dtags,-rpath,'$ORIGIN/../nvidia/fft/lib'
rm libwheelfft.so.1
wheel_file kit/__init__.py $'from . import tools\nfrom ._core import value'
wheel_file kit/tools.py 'pass'
wheel_file kit/rare.py 'pass'
wheel_file kit/tests/test_kit.py 'pass'
make_wheel kit 1.0 nvidia-fft-cu12==1.0
install_wheel kit 1.0
install_wheel nvidia-fft-cu12 1.0
give_pip

# The user's own patch and deleted tests are no fault. A lost file that the import does not need warns.
echo '# patched' >>"$packages/kit/tools.py"
rm -r "$packages/kit/tests"
expect 0 underpin why --json --import kit
json '.findings | length' 0
rm "$packages/kit/rare.py"
expect 0 underpin why --json --import kit
finds warning python-module-missing 'kit 1.0 is missing rare.py'
rm "$packages/kit/tools.py"
expect 1 underpin doctor --json
finds error python-module-missing 'kit 1.0 is missing'
repairs python-module-missing python -c 'import kit'

# Another package of the same name and version is refused before it runs.
next_project
mv "$wheels"/kit-1.0-* "$scratch"
wheel_file kit/__init__.py 'open("ran", "w")'
make_wheel kit 1.0
expect 1 underpin fix --yes -- python -c 'import kit'
says 'the kit 1.0 in your index is not the one that is installed'
[[ ! -e ran ]] || fail "the namesake has run"
mv "$scratch"/kit-1.0-* "$wheels"
install_wheel kit 1.0

next_project
rm "$packages/$library"
expect 1 underpin why --json --import kit
first_finding missing-library libwheelfft.so.1
says 'pip install --force-reinstall --no-deps nvidia-fft-cu12==1.0'
repairs missing-library python -c 'import kit'

next_project
install_wheel nvidia-fft-cu11 1.0
expect 1 underpin doctor --json
finds error dependency-version-mismatch 'nvidia-fft-cu11 1.0 has overwritten libwheelfft.so.1 of nvidia-fft-cu12'
says 'pip uninstall --yes nvidia-fft-cu11 && '
repairs dependency-version-mismatch python -c 'import kit; assert kit.value == 12'

# A toolkit on the library path.
next_project
mv "$packages"/nvidia_fft_cu11-* .
mkdir toolkit && cp "$packages/$library" toolkit
install_wheel nvidia-fft-cu12 1.0
LD_LIBRARY_PATH=$PWD/toolkit expect 1 underpin doctor --json
finds error environment-shadowing 'LD_LIBRARY_PATH hides the libwheelfft.so.1 of nvidia-fft-cu12 1.0'
LD_LIBRARY_PATH=$PWD/toolkit repairs environment-shadowing python -c 'import kit'

# A module's name alone is no reason to fetch a package of that name.
next_project
wheel_file stranger.py pass
make_wheel stranger 1.0
expect 1 underpin fix --yes -- python -c 'import stranger'
never_says 'asking pip'
wheel_file user.py 'import stranger'
make_wheel user 1.0 'stranger>=1'
install_wheel user 1.0
repairs python-module-missing python -c 'import user'

make_script other/pip ''
sed -i '1s|.*|#!/usr/bin/python3|' other/pip
PATH=$venv/bin:$PWD/other:$PATH expect 0 underpin doctor --json
finds warning environment-shadowing 'pip and python belong to different environments'
