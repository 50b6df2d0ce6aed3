# The harness, with PostgreSQL for the cases that need it. Cells run inside this container.
#   docker build -t urnproof .
#   docker run --rm -v "$PWD/reports:/home/urnproof/reports" urnproof run --tier quick
ARG BASE=python:3.11-slim-bookworm
FROM ${BASE}

RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends postgresql \
    && rm -rf /var/lib/apt/lists/*
COPY . /source
RUN python3 -m venv /opt/urnproof \
    && /opt/urnproof/bin/pip install --no-cache-dir --constraint /source/dev-requirements.txt /source \
    && useradd --create-home urnproof

USER urnproof
WORKDIR /home/urnproof
ENTRYPOINT ["/opt/urnproof/bin/urnproof"]
CMD ["--help"]
