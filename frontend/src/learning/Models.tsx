export default () => <h1>Models</h1>;
