# Needs Python 3.11 or later and a C compiler. Everything else goes into a virtual environment.
PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
KERNELS := $(foreach kind,pyx pxd pxi h,$(wildcard src/gridwave/_kernels/*.$(kind) src/gridwave/_kernels/*/*.$(kind)))
SANITIZE := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-wrapv -O1
THREAD_TESTS := $(addprefix tests/search/,test_threads.py test_workers.py test_batches_and_nearby.py)
# Emulation is slow, so each kernel gets one seed. ARM has only the portable twin.
ARM_TESTS ?= tests/search/test_kernels.py tests/search/test_lanes.py -k "portable-0- or (test_lanes and portable)"

.PHONY: demo test lint sanitize races no-gil lowest arm fuzz packages bench pictures clean

demo: $(VENV)/has-core
	$(BIN)/gridwave path examples/maze.txt

test: $(VENV)/has-dev
	$(BIN)/pytest -q -n 2 --dist loadfile

lint: $(VENV)/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(BIN):$$PATH" cython-lint $(filter-out %.h,$(KERNELS))
	$(BIN)/mypy
	$(BIN)/stubtest gridwave._kernels --mypy-config-file pyproject.toml --allowlist .ci/stubtest-allowlist
	$(BIN)/lint-imports

# The kernels run unchecked, so their tests also run on a build that checks every access. It needs GCC.
sanitize: $(VENV)/has-dev
	rm -rf build/sanitized
	GRIDWAVE_CFLAGS="$(SANITIZE)" $(BIN)/python setup.py -q build --build-base build/sanitized --build-lib build/sanitized/lib
	PYTHONPATH=build/sanitized/lib PYTHONMALLOC=malloc ASAN_OPTIONS=detect_leaks=0 EXPECT_SANITIZED=1 \
		LD_PRELOAD="$$($(CC) -print-file-name=libasan.so) $$($(CC) -print-file-name=libstdc++.so.6)" \
		$(BIN)/pytest -q -n 2 --capture=sys tests/grid tests/reference tests/search tests/regions tests/rules tests/agents tests/test_memory.py

# The thread tests, under ThreadSanitizer. It needs GCC.
races: $(VENV)/has-dev
	rm -rf build/raced
	GRIDWAVE_CFLAGS="-fsanitize=thread -O1" $(BIN)/python setup.py -q build --build-base build/raced --build-lib build/raced/lib
	PYTHONPATH=build/raced/lib PYTHONMALLOC=malloc TSAN_OPTIONS=halt_on_error=1 OPENBLAS_NUM_THREADS=1 \
		LD_PRELOAD="$$($(CC) -print-file-name=libtsan.so)" $(BIN)/python -m pytest -q --capture=sys $(THREAD_TESTS)

# The thread tests on a free-threaded build, which several of the optional libraries don't yet support.
no-gil:
	rm -rf build/no-gil
	$(or $(FREE_PYTHON),python3.14t) -m venv build/no-gil
	build/no-gil/bin/pip install --quiet . pytest scipy
	EXPECT_NO_GIL=1 build/no-gil/bin/pytest -q $(THREAD_TESTS)

# The tests, on a build that has each of pyproject.toml's lower bounds as its exact version.
# It builds from a copy, so as not to reuse the C that a newer Cython wrote.
lowest:
	rm -rf build/lowest
	$(PYTHON) -m venv build/lowest
	sed -E 's/\[[a-z,]+\]>/>/g' pyproject.toml | grep -oE '[A-Za-z0-9-]+>=[0-9.]+' | sed 's/>=/==/' | sort -u >build/lowest/pins
	build/lowest/bin/pip install --quiet --constraint build/lowest/pins setuptools Cython numpy
	git ls-files --cached --others --exclude-standard | tar -c -T - | tar -x --one-top-level=build/lowest/source
	build/lowest/bin/pip install --quiet --constraint build/lowest/pins --no-build-isolation 'build/lowest/source[test]'
	build/lowest/bin/pytest -q -n 2 --dist loadfile tests docs README.md

# The kernels on aarch64, under emulation. It needs Debian's gcc-aarch64-linux-gnu and qemu-user, and fetches the rest.
arm: $(VENV)/has-dev
	.ci/arm $(BIN)/python $(ARM_TESTS)

fuzz: $(VENV)/has-dev
	FUZZ_EXAMPLES=$(or $(EXAMPLES),50000) $(BIN)/pytest -q -n 2 tests/formats/test_fuzz.py

# The wheel is built from the sdist, so this tries both.
packages: $(VENV)/has-dev
	rm -rf dist
	$(BIN)/python -m build --quiet
	folder=$$(mktemp -d) && trap 'rm -rf "$$folder"' EXIT && cd "$$folder" && $(PYTHON) -m venv env \
		&& env/bin/pip install --quiet "$(CURDIR)"/dist/*.whl \
		&& env/bin/gridwave path "$(CURDIR)/examples/maze.txt" --out maze.html

# ONLY names some benchmarks, as in: make bench ONLY="field cost". ONLY=huge runs those at 20,000².
bench: $(VENV)/has-bench
	$(BIN)/python benchmarks/run.py $(ONLY)

pictures: $(VENV)/has-dev
	$(BIN)/python examples/playground.py docs/playground.png
	$(BIN)/python examples/caves.py docs/caves.png
	$(BIN)/python examples/true_distance.py docs/true_distance.png
	$(BIN)/gridwave compare examples/courtyard.txt --moves octile --out docs/methods.png
	$(BIN)/gridwave field examples/courtyard.txt --moves any --contours 10 --out docs/field.png
	$(BIN)/gridwave agents examples/warehouse.scen --count 6 --out docs/fleet.png
	$(BIN)/gridwave field examples/maze.txt --from G --out docs/maze_field.png
	$(BIN)/gridwave field examples/level.tmx --property collides --costs 3=6 --moves octile --from 1,1 --toward \
		--part flow --out docs/flow.png
	$(BIN)/gridwave field examples/ridge.asc --pace tobler --friction examples/land.asc --costs 1=1,2=2,3=wall \
		--burn examples/river.geojson:wall --burn examples/roads.geojson:1 --from examples/clinics.geojson --name name \
		--toward --part nearest --out docs/catchments.png

clean:
	rm -rf $(VENV) build dist src/*.egg-info src/gridwave/_kernels/*.so

$(VENV)/has-%: pyproject.toml setup.py $(KERNELS)
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	@echo "Installing, and compiling the kernels. This takes about a minute."
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.$(if $(filter core,$*),,[$*])'
	$(BIN)/python -m compileall -q src
	touch $@ $(VENV)/has-core
