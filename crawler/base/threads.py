"""The environment that keeps NumPy and scikit-learn to one thread. On our small matrices, more only spin."""

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
