// Plays a Kafka broker, for what one real node cannot show: a change of leader, too few replicas, and broken responses.
const { Writer } = requireOnce('@platformatic/kafka');

const API_KEYS = { produce: 0, metadata: 3, saslHandshake: 17, apiVersions: 18, saslAuthenticate: 36 };

/** The bodies of responses, about one topic, `t`, which has one partition. */
const responses = {
  apiVersions: () =>
    Writer.create()
      .appendInt16(0)
      .appendArray(Object.values(API_KEYS), (w, key) => w.appendInt16(key).appendInt16(0).appendInt16(12))
      .appendInt32(0).buffer,

  metadata: (port, host = '127.0.0.1') =>
    Writer.create()
      .appendTaggedFields()
      .appendInt32(0)
      .appendArray([1], (w, nodeId) => w.appendInt32(nodeId).appendString(host).appendInt32(port).appendString(null))
      .appendString('cluster')
      .appendInt32(1)
      .appendArray(['t'], (topic, name) => {
        topic.appendInt16(0).appendString(name).appendBoolean(false);
        topic.appendArray([0], (w, index) =>
          w
            .appendInt16(0)
            .appendInt32(index)
            .appendInt32(1)
            .appendInt32(0)
            .appendArray([])
            .appendArray([])
            .appendArray([]),
        );
        topic.appendInt32(0);
      })
      .appendInt32(0).buffer,

  produce: (errorCode = 0) =>
    Writer.create()
      .appendInt32(1)
      .appendString('t', false)
      .appendInt32(1)
      .appendInt32(0)
      .appendInt16(errorCode)
      .appendInt64(0n)
      .appendInt64(0n)
      .appendInt64(0n)
      .appendInt32(0)
      .appendString(null, false)
      .appendInt32(0).buffer,

  saslHandshake: () => Writer.create().appendInt16(0).appendInt32(0).buffer,

  saslAuthenticate: (text = '', sessionMs = 0) =>
    Writer.create()
      .appendTaggedFields()
      .appendInt16(0)
      .appendString(null)
      .appendBytes(Buffer.from(text))
      .appendInt64(BigInt(sessionMs)).buffer,
};

/** A handler of connections. `script` has functions, by a request's name, that take the request and give the response's body. */
const scriptedKafka = (script = {}) =>
  function onConnection(socket) {
    const usual = { ...responses, metadata: () => responses.metadata(socket.localPort) };
    let bytes = Buffer.alloc(0);
    socket.on('data', (chunk) => {
      bytes = Buffer.concat([bytes, chunk]);
      while (bytes.length >= 4 && bytes.length >= 4 + bytes.readInt32BE()) {
        const request = bytes.subarray(4, 4 + bytes.readInt32BE());
        bytes = bytes.subarray(4 + request.length);
        const name = Object.keys(API_KEYS).find((it) => API_KEYS[it] === request.readInt16BE());
        const body = script[name]?.(request) ?? usual[name]();
        socket.write(Writer.create().append(request.subarray(4, 8)).append(body).prependLength().buffer);
      }
    });
  };

module.exports = { responses, scriptedKafka };
