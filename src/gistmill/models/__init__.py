"""Download, convert and run models. The only package that knows the runtime."""
