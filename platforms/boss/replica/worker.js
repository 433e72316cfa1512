// A SharedWorker that holds a page's socket. The page's first message is the address.

self.onconnect = ({ ports: [port] }) => {
  port.onmessage = ({ data: url }) => {
    const socket = new WebSocket(url);
    socket.onmessage = ({ data }) => port.postMessage(data);
    port.onmessage = ({ data }) => socket.send(data);
  };
};
