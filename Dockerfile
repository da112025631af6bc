FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH VERSION
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath -o image/usr/local/bin/ \
      -ldflags "-s -w -X github.com/outflank-reversi/outflank/internal/version.release=$VERSION" . \
    && mkdir -p state/data state/tmp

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
