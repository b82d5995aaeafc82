FROM python:3.13-slim AS build
WORKDIR /source
COPY . .
ARG EXTRAS=
RUN python -m venv /opt/blogtrawl \
    && /opt/blogtrawl/bin/pip install --no-cache-dir --constraint requirements.lock ".${EXTRAS:+[$EXTRAS]}"

FROM python:3.13-slim
# A new volume takes its owner from the folder that it is mounted on.
RUN useradd --uid 10001 --create-home blogtrawl && install --directory --owner blogtrawl /data
COPY --from=build /opt/blogtrawl /opt/blogtrawl
ENV PATH=/opt/blogtrawl/bin:$PATH
USER blogtrawl
WORKDIR /data
ENTRYPOINT ["blogtrawl"]
CMD ["--help"]
