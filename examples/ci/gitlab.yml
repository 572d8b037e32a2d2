# Copy into .gitlab-ci.yml. The tests and the audit are separate jobs, so either can fail the pipeline.
stages: [test, audit]

test:
  stage: test
  image: python:3.12
  parallel: 3
  script:
    - pip install -r requirements.txt pytest-split
    - pytest --splits "$CI_NODE_TOTAL" --group "$CI_NODE_INDEX" --junitxml "reports/$CI_NODE_INDEX.xml"
  artifacts:
    when: always
    paths: [reports/]
    reports:
      junit: reports/*.xml

audit:
  stage: audit
  image: rust:1
  when: always
  script:
    # Set this CI/CD variable to the Git URL of junit-collision-check.
    - cargo install --locked --git "$JUNIT_COLLISION_CHECK_GIT" junit-collision-check
    - junit-collision-check reports --identity gitlab
