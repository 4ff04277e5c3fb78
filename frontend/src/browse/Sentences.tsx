export default () => <h1>Sentences</h1>;
