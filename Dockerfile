ARG BUILD_IMAGE=rust:1.100-bookworm
ARG RUNTIME_IMAGE=debian:bookworm-slim

FROM ${BUILD_IMAGE} AS build
# Mirrors. pip and mingbai read the first two from the environment, where an argument is during a build.
ARG HF_ENDPOINT PIP_INDEX_URL CARGO_MIRROR APT_MIRROR
# crfsuite builds with cmake, and mingbai fetches ONNX Runtime with pip.
RUN --mount=source=deploy/use-mirrors.sh,target=/use-mirrors.sh sh /use-mirrors.sh \
    && apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates cmake python3-pip \
    && rm -rf /var/lib/apt/lists/*

WORKDIR /src
# `mingbai init` writes the demo bot, so its files are compiled in.
COPY Cargo.toml Cargo.lock config.yml domain.yml ./
COPY data data
COPY dict dict
COPY python python
COPY src src
RUN cargo build --release --locked \
    && install --strip target/release/mingbai /usr/local/bin/mingbai \
    && rm -rf target

# Training fills the cache with ONNX Runtime and the quantised encoder, which is all that a later
# training needs. The checkpoint that the encoder was made from stays in this stage.
ENV MINGBAI_CACHE=/var/cache/mingbai
WORKDIR /demo
# Any user may add to the cache, as `docker run -u` names one that the image does not know.
# The second training is for the unpruned layers, which relations and events use.
RUN mingbai init && mingbai train --fixed-model-name demo \
    && echo 'pipeline: [{name: BertVectorsFeaturizer, layers: 4}]' > /tmp/unpruned.yml \
    && mingbai train -c /tmp/unpruned.yml --out /tmp/models \
    && rm -r "$MINGBAI_CACHE/vectors" \
    && chmod -R a+rwX "$MINGBAI_CACHE"

FROM ${RUNTIME_IMAGE}
ARG APT_MIRROR
RUN --mount=source=deploy/use-mirrors.sh,target=/use-mirrors.sh sh /use-mirrors.sh \
    && apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates libstdc++6 \
    && apt-get clean \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --create-home --no-log-init mingbai \
    && install --directory --owner mingbai --group mingbai /app \
    && install --directory --mode 1777 /var/cache/mingbai
COPY --from=build /usr/local/bin/mingbai /usr/local/bin/mingbai
COPY --from=build --chown=10001:10001 /var/cache/mingbai /var/cache/mingbai
COPY --from=build --chown=10001:10001 /demo /app

# Numeric, so that Kubernetes can tell that it is not root.
USER 10001:10001
WORKDIR /app
ENV MINGBAI_CACHE=/var/cache/mingbai HF_HOME=/var/cache/mingbai/huggingface MINGBAI_INTERFACE=0.0.0.0
# These stay writable under a read-only root.
VOLUME ["/var/cache/mingbai", "/tmp"]
EXPOSE 5005
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s CMD ["mingbai", "health"]
ENTRYPOINT ["mingbai"]
CMD ["run"]
