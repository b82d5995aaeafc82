# A crawl, its learning worker and its dashboard, on one volume. docs/cluster.md tells how to use it.
name: blogtrawl

x-service: &service
  build: .
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    options: { max-size: 10m, max-file: "3" }

x-health: &health
  interval: 30s
  timeout: 20s
  start_period: 30s

# Whoever reaches Ray's ports can run code on every node, so none is published and they have a network of their own.
x-ray: &ray
  <<: *service
  profiles: [cluster]
  build: { context: ., args: { EXTRAS: ray } }
  entrypoint: [ray, start, --block, --disable-usage-stats, --include-log-monitor=false, --object-store-memory=200000000]
  command: [--address=ray-head:6379]
  restart: unless-stopped
  shm_size: 512m
  networks: [ray]
  environment: [RAY_AUTH_TOKEN, RAY_USAGE_STATS_ENABLED=0, RAY_worker_niceness=0, BLOGTRAWL_SHARDS=/data/shards]

services:
  crawler:
    <<: *service
    # The same command again resumes. A finished crawl exits with 0, and so is not restarted.
    command: crawl /data/crawl --seeds /seeds.txt --no-workers ${BLOGTRAWL_OPTIONS:-}
    restart: on-failure:10
    stop_grace_period: 45s
    volumes:
      - data:/data
      - type: bind
        source: ${BLOGTRAWL_SEEDS:-./seeds.txt}
        target: /seeds.txt
        read_only: true
        bind: { create_host_path: false }
    healthcheck:
      <<: *health
      test: ["CMD-SHELL", "blogtrawl status /data/crawl --json | grep -Eq '\"state\": \"(running|paused|finished)\"'"]

  worker:
    <<: *service
    command: worker /data/crawl --wait
    restart: unless-stopped
    network_mode: none
    cpu_shares: 64 # a process's low priority counts only within its own container
    volumes: ["data:/data"]
    healthcheck:
      <<: *health
      test: ["CMD", "blogtrawl", "worker", "/data/crawl", "--check"]

  dashboard:
    <<: *service
    command: serve /data/crawl --host 0.0.0.0
    restart: unless-stopped
    depends_on: [crawler]
    environment: [BLOGTRAWL_TOKEN]
    ports: ["127.0.0.1:8642:8642"]
    volumes: ["data:/data"]
    healthcheck:
      <<: *health
      test: ["CMD", "python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:8642/health')"]

  # The profile `cluster`: a Ray head, and workers with a disk each. docs/cluster.md tells how to crawl on them.
  ray-head:
    <<: *ray
    command: [--head, --num-cpus=0, --include-dashboard=false]
    depends_on: [ray-worker-1, ray-worker-2, ray-worker-3]
    volumes: ["data:/data"]
  ray-worker-1: { <<: *ray, volumes: ["shards-1:/data"] }
  ray-worker-2: { <<: *ray, volumes: ["shards-2:/data"] }
  ray-worker-3: { <<: *ray, volumes: ["shards-3:/data"] }

networks:
  ray:

volumes:
  data:
  shards-1:
  shards-2:
  shards-3:
