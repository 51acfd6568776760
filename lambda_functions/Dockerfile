# One image for each stage. From the top of the repository:
#   docker build --provenance=false --build-arg STAGE=score -f lambda_functions/Dockerfile .
FROM public.ecr.aws/docker/library/python:3.11-slim

ARG STAGE
WORKDIR /var/task

COPY lambda_functions/requirements.txt lambda_functions/
COPY lambda_functions/${STAGE}/requirements.txt lambda_functions/${STAGE}/
RUN pip install --no-cache-dir --only-binary :all: -r "lambda_functions/${STAGE}/requirements.txt"

COPY lambda_functions/__init__.py lambda_functions/
COPY lambda_functions/${STAGE} lambda_functions/${STAGE}/
COPY qbiq_dagster/__init__.py qbiq_dagster/
COPY qbiq_dagster/geometry qbiq_dagster/geometry/
COPY qbiq_dagster/model qbiq_dagster/model/
COPY qbiq_dagster/assess qbiq_dagster/assess/
COPY qbiq_dagster/engine qbiq_dagster/engine/
COPY qbiq_dagster/compute qbiq_dagster/compute/
# Lambda's file system is read-only, so what is not compiled here is compiled at every cold start.
# The search is compiled for any processor. numba reads its cache only where it could write, so it is copied to /tmp.
ENV NUMBA_CPU_NAME=generic NUMBA_CACHE_DIR=/tmp/compiled
RUN python -m compileall -q . && mkdir compiled \
    && if [ "$STAGE" != partition ]; then NUMBA_CACHE_DIR=/var/task/compiled python -m qbiq_dagster.engine.warming "$STAGE"; fi \
    && chmod -R a+rX compiled

USER 65534
# The stack gives the handler's name as the command.
ENTRYPOINT ["/bin/sh", "-c", "cp -R /var/task/compiled /tmp/ && exec /usr/local/bin/python -m awslambdaric \"$0\""]
