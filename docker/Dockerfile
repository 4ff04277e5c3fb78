# Two images: `--target cpu` for the web server and workers, `--target cuda` for GPU workers.
ARG PYTHON=python:3.11-slim-bookworm

FROM ${PYTHON} AS wheel
COPY . /source
RUN pip wheel --no-cache-dir --no-deps --wheel-dir /wheel /source

FROM ${PYTHON} AS base
RUN useradd --uid 10001 --home-dir /data --create-home scenemark
COPY constraints.txt /tmp/constraints.txt
# Downloaded encoders and parsers go under the home folder, so they outlive a container.
ENV SCENEMARK_HOME=/data \
    SCENEMARK_LOG=json \
    PYTHONUNBUFFERED=1
WORKDIR /data
ENTRYPOINT ["scenemark"]

FROM base AS cuda
# On Linux, torch's usual build brings CUDA's libraries with it. The host gives the driver.
RUN pip install --no-cache-dir -c /tmp/constraints.txt torch
RUN --mount=from=wheel,source=/wheel,target=/wheel \
    pip install --no-cache-dir -c /tmp/constraints.txt "$(echo /wheel/*.whl)[s3]"
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility
USER 10001
HEALTHCHECK --interval=60s --timeout=30s --start-period=60s CMD ["scenemark", "worker", "--check"]
CMD ["worker", "--queue", "model"]

FROM base AS cpu
# PyTorch's index of CPU builds, or a mirror of it. The usual build brings 3 GB of CUDA.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
RUN pip install --no-cache-dir --no-deps --index-url "${TORCH_INDEX}" -c /tmp/constraints.txt torch
RUN --mount=from=wheel,source=/wheel,target=/wheel \
    pip install --no-cache-dir -c /tmp/constraints.txt "$(echo /wheel/*.whl)[s3]"
USER 10001
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=15s --start-period=60s \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]
CMD ["serve", "--host", "0.0.0.0"]
