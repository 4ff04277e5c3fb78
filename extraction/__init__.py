"""Events in text: reading, screening, learning and scoring, with no web framework."""

import os

# torch reads these as it loads, so they are set before any of our modules can import it.
_TORCH_DEFAULTS = {
    # Its threads would spin for milliseconds while they wait for one that has had to give way.
    "GOMP_SPINCOUNT": "2000",
    # oneDNN would keep kernels for 1,024 shapes of batch, which take over a gigabyte in training.
    "ONEDNN_PRIMITIVE_CACHE_CAPACITY": "128",
    "LRU_CACHE_CAPACITY": "128",
    # It would compile some GPU kernels with Triton, which needs a C compiler.
    "TORCH_DISABLE_NATIVE_JIT": "1",
    # An operation that Apple's GPU lacks runs on the CPU.
    "PYTORCH_ENABLE_MPS_FALLBACK": "1",
}
for _name, _value in _TORCH_DEFAULTS.items():
    os.environ.setdefault(_name, _value)
