# A Linux machine to grade on. It holds fairmark and no course: mount yours at /course.
#
#   docker build --tag fairmark .
#   docker run --rm --init --network none --cap-add SYS_PTRACE --volume "$PWD:/course" \
#       fairmark grade bioassay submissions.zip --out graded
FROM python:3.12-slim

RUN apt-get update \
    && apt-get install --yes --no-install-recommends libseccomp2 \
    && rm -rf /var/lib/apt/lists/*

COPY pyproject.toml constraints.txt README.md LICENSE /tmp/fairmark/
COPY src /tmp/fairmark/src
RUN pip install --no-cache-dir --constraint /tmp/fairmark/constraints.txt /tmp/fairmark \
    && rm -rf /tmp/fairmark \
    && python -c "import matplotlib.pyplot"

WORKDIR /course
ENTRYPOINT ["fairmark"]
