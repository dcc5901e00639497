# The program, the library and the Python package. docs/install.md says how to build it.
package:
  name: halocline
  version: 0.1.0

source:
  path: ../..

build:
  # A solver prefers the higher number, and so the variant with CUDA.
  number: ${{ 100 if gpu == "cuda" else 0 }}
  string: ${{ gpu }}_py${{ python | version_to_buildstring }}_h${{ hash }}_0
  script:
    - >-
      cmake -S . -B conda-build -G Ninja $CMAKE_ARGS --log-level=WARNING -DCMAKE_BUILD_TYPE=Release
      -DCMAKE_INSTALL_PREFIX="$PREFIX" -DPython_EXECUTABLE="$PYTHON" -DHALOCLINE_BUNDLE=OFF -DHALOCLINE_TESTS=OFF
      -DHALOCLINE_CUDA=${{ "ON" if gpu == "cuda" else "OFF" }}
    - cmake --build conda-build --parallel "$CPU_COUNT"
    - cmake --install conda-build

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - cmake
    - ninja
    - patchelf
    - if: gpu == "cuda"
      then: [cuda-nvcc, cuda-version 13.0.*]
  host:
    - blosc
    - bzip2
    - cli11
    - eccodes
    - eigen
    - expat
    - fmt
    - gshhg-gmt
    - hdf5 * nompi_*
    - icu
    - libboost-devel
    - libdeflate
    - libgl-devel
    - libhwy
    - liblzf
    - libmatio
    - libnetcdf * nompi_*
    - libzip
    - mpich
    - nanobind
    - nlohmann_json
    - proj
    - python
    - qt6-main 6.10.*
    - qwt ==6.3.0 h2e06fe7_5
    - tbb-devel
    - vtk 9.6.*
    - zlib
    - zstd
    - if: gpu == "cuda"
      then: [cuda-version 13.0.*, cuda-cudart-dev, cuda-cudart-static, cuda-nvrtc-dev, libcufft-dev]
  run:
    - cftime
    - ${{ pin_compatible("eccodes") }}
    - font-ttf-dejavu-sans-mono
    - libopengl
    - netcdf4
    - numpy >=2.2
    - python
    - qwt ==6.3.0 h2e06fe7_5
    - tbb
    - xarray >=2025.1.2
    - if: gpu == "cuda"
      then: [cuda-nvrtc, libcufft, libnvjitlink]
  ignore_run_exports:
    # These serve as headers, or are linked statically.
    from_package: [cuda-cudart-dev, eigen, libboost-devel]

tests:
  - script:
      - halocline profile --demo -v "w'T'" -o flux.csv -o flux.png
      # Modules load on first use, so nothing else would show that one lacks a library.
      - test -z "$(ldd "$PREFIX"/lib/halocline/*.so | grep 'not found')"
      - python -c "import halocline; assert halocline.profile(demo=True, variable='T')['T'].notnull().all()"

about:
  summary: Profiles, spectra, modes and F maps of 3D fields, on the GPU or the CPU
  license: MIT
  license_file: LICENSE
