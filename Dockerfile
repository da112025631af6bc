FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH VERSION
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath -o image/usr/local/bin/ \
      -ldflags "-s -w -X github.com/outflank-reversi/outflank/internal/version.release=$VERSION" . \
    && mkdir -p state/data state/tmp

# "--target compiler" is for workers that run an engine's build. They build in their
# cache, beneath /data.
FROM debian:bookworm-slim AS compiler
RUN apt-get update && apt-get install -y --no-install-recommends build-essential ca-certificates cmake \
    && rm -rf /var/lib/apt/lists/* && install -d -o 65532 -g 65532 /data
COPY --from=build /src/image /
COPY LICENSE /
USER 65532:65532
ENV HOME=/data
WORKDIR /data
EXPOSE 8421
ENTRYPOINT ["/usr/local/bin/outflank"]

# "--target sandbox" is for contests and for "worker --sandbox", with Python, numpy, Java
# and Node beside GCC. Its container must allow user namespaces: see docs/deploy.md.
FROM compiler AS sandbox
USER 0
RUN apt-get update && apt-get install -y --no-install-recommends \
      bubblewrap default-jdk-headless nodejs python3 python3-numpy python3-venv \
    && rm -rf /var/lib/apt/lists/*
USER 65532:65532
EXPOSE 4222 8420

# The default has no shell and no compiler.
FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /src/image /
COPY --from=build --chown=65532:65532 /src/state /
COPY LICENSE /
# A number, so that Kubernetes can tell that it is not root.
USER 65532:65532
ENV HOME=/data
WORKDIR /data
EXPOSE 4222 8420 8421
ENTRYPOINT ["/usr/local/bin/outflank"]
