# A crawl, its learning worker and its dashboard, on one volume. docs/docker.md tells how to use it.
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

volumes:
  data:
