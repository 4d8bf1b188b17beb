"""Start kernels with their traffic encrypted, where Jupyter can.

Otherwise each kernel prints a warning. It still listens only on this machine, and obeys only signed requests.
"""

from typing import Any

import zmq
from jupyter_client.provisioning import LocalProvisioner

# MyST-NB passes no settings to its kernels, but Jupyter reads this one, which pyproject.toml registers.
ENCRYPTED = {"JUPYTER_DEFAULT_PROVISIONER_NAME": "maxent-book"}


class EncryptingProvisioner(LocalProvisioner):
    async def pre_launch(self, **options: Any) -> dict[str, Any]:
        # Jupyter refuses even "auto" if pyzmq was built without its encryption, CURVE.
        if zmq.has("curve") and self.parent is not None and self.parent.has_trait("transport_encryption"):
            self.parent.set_trait("transport_encryption", "auto")
        return await super().pre_launch(**options)
