using Workerd = import "/workerd/workerd.capnp";

const config :Workerd.Config = (
  services = [(
    name = "main",
    worker = (
      modules = [
        (name = "worker.js", esModule = embed "worker.js"),
        (name = "bundle.js", esModule = embed "bundle.js"),
        (name = "churn.js", esModule = embed "churn.js"),
      ],
      compatibilityDate = "2025-01-01",
    ),
  )],
);
