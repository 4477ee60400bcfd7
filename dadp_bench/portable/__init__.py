"""Policies as ONNX files: writing them, and running them without trusting them."""
