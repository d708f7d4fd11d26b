"""This directory is on a confined process's PYTHONPATH, so each new Python runs `sitecustomize`."""
