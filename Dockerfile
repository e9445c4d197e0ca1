FROM node:24-bookworm-slim AS build
WORKDIR /source
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
# The image holds the files that `npm pack` picks, with the packages of the lock file. It uses an external database.
RUN npm pack --pack-destination /tmp \
 && mkdir /opt/holdshort \
 && tar -xzf /tmp/holdshort-*.tgz -C /opt/holdshort --strip-components=1 \
 && cp package-lock.json .npmrc /opt/holdshort
WORKDIR /opt/holdshort
RUN npm ci --omit=dev --omit=optional --ignore-scripts --no-audit --no-fund

FROM node:24-bookworm-slim
COPY --from=build /opt/holdshort /opt/holdshort
RUN ln -s /opt/holdshort/bin/holdshort.js /usr/local/bin/holdshort \
 && install -d -o node -g node -m 700 /data
ENV HOLDSHORT_DATA_DIR=/data PORT=3000
# The base image's `node`, by number so that Kubernetes can tell that it is not root.
USER 1000:1000
WORKDIR /data
EXPOSE 3000
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/api/health`).then((reply) => process.exit(reply.ok ? 0 : 1), () => process.exit(1))"]
ENTRYPOINT ["holdshort"]
CMD ["start", "--host", "0.0.0.0"]
