# Replace REGISTRY with the host in the FROM line of ClusterFuzzLite's "Build integration" page.
FROM REGISTRY/oss-fuzz-base/base-builder:ubuntu-24-04
COPY . $SRC/project
WORKDIR $SRC/project
# ClusterFuzzLite's clone has no submodules.
RUN git submodule update --init third_party/posewire
# posewire is compiled here, with the service's flags. The fuzzers link none of these libraries.
RUN apt-get update && xargs apt-get install -y zip <third_party/posewire/cmake/debian-packages.txt
COPY .clusterfuzzlite/build.sh $SRC/
