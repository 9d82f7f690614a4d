"""Compiles the kernels, and puts the models and default settings inside the package."""

import shutil
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_py import build_py

# Sums may be reordered so that they vectorise; fused multiply-adds would differ between x86 and Arm.
FLAGS = [
    "-O3",
    "-g0",
    "-fno-math-errno",
    "-fassociative-math",
    "-fno-signed-zeros",
    "-fno-trapping-math",
    "-ffp-contract=off",
]


class BuildWithData(build_py):
    def run(self) -> None:
        super().run()
        data = Path(self.build_lib, "edge", "data")
        shutil.copytree("models", data / "models", dirs_exist_ok=True)
        shutil.copy("config.yaml", data)


if __name__ == "__main__":
    kernels = [
        Extension(
            f"edge.kernels._{path.stem}", [str(path)], include_dirs=["kernels"], extra_compile_args=FLAGS
        )
        for path in sorted(Path("kernels").glob("*.pyx"))
    ]
    setup(ext_modules=cythonize(kernels, build_dir="build"), cmdclass={"build_py": BuildWithData})
