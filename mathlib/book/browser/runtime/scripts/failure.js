/**
 * An error that names a message, for the page to show in its own language.
 * @param {string} key
 * @param {MessageData["fields"]} fields
 * @returns {RuntimeFailure}
 */
function failure(key, fields = {}) {
  return Object.assign(new Error(key), { key, fields });
}
