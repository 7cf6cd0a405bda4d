"""Parses a LibSVM file with XGBoost on one thread; prints CPU seconds, rows and the values' sum."""

import os
import sys
import time
import warnings


def main(path: str) -> None:
    os.environ["OMP_NUM_THREADS"] = "1"  # read once, when the library loads
    import xgboost

    warnings.simplefilter("ignore")  # the text parser is deprecated, and says so
    xgboost.set_config(verbosity=0)
    start = time.process_time()
    matrix = xgboost.DMatrix(f"{path}?format=libsvm", nthread=1)
    seconds = time.process_time() - start
    total = matrix.get_data().data.sum(dtype="float64") + matrix.get_label().sum(
        dtype="float64"
    )
    print(seconds, matrix.num_row(), total)


if __name__ == "__main__":
    main(sys.argv[1])
