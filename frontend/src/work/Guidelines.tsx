export default () => <h1>Guidelines</h1>;
